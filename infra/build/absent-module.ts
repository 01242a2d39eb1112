/**
 * The code of a module from which any name can be imported and extended, but not called. The error is that name and the
 * reason. It relies on the bundler keeping the prototype of CommonJS exports.
 */
export const absentModule = (reason: string): string => `
const absent = (name) => function () { throw new Error(name + ${JSON.stringify(` ${reason}`)}); };
module.exports = Object.create(new Proxy({}, {
  get: (_, name) => (name === "then" || name === "__esModule" ? undefined : absent(String(name))),
}));`;
