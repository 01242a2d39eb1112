export { Toolround, type ToolroundProps } from "./construct/toolround.ts";
