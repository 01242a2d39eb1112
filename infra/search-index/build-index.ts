export { writeIndex as buildIndex } from "../../shared/selection/write-index.ts";
