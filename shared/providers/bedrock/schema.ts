// Converse hands a schema to the model's maker, and Claude's rules are the strictest of those known.
export { fitSchema } from "../claude/schema.ts";
