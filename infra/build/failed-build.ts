/** The problem document, as JSON, with which a local server answers while its build is broken. */
export const failedBuildProblem = JSON.stringify({
  status: 503,
  code: "unavailable",
  title: "Build failed",
  detail: "The terminal that runs this server says why.",
});
