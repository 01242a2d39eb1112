export { fitSchema } from "../claude/schema.ts";
