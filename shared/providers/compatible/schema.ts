export { fitSchema } from "../openai/schema.ts";
