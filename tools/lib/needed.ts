/** For an argument that only some of a tool's actions need. */
export function needed<Args, Name extends keyof Args & string>(args: Args, name: Name): NonNullable<Args[Name]> {
  const value = args[name];
  if (value === undefined || value === null) throw new Error(`This action needs "${name}".`);
  return value;
}
