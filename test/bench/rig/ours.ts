import { post } from "./http.ts";
import { recordedLog } from "./recording.ts";
import { buildToolround, toolroundClient } from "./toolround.ts";

/** Toolround as a contender. `project` goes to the build, and `forget` empties the cache before each turn. */
export const toolround = (name, { durable, forget, ...project } = {}) => ({
  name,
  durable,
  filters: project.filter,
  build: (options) => buildToolround({ durable, ...project, ...options }),
  client: (url) => ({
    ...toolroundClient(url, { forget }),
    seed: async (id, turns) => post(`${url}/log/${id}`, await recordedLog(turns, project)),
  }),
});
