const WEEKDAYS = ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];

/** Gives a function that says what the clocks of a time zone show at a moment. */
export function clockIn(timeZone: string) {
  const format = offsetFormat(timeZone);
  return (moment: Date) => {
    const offset = /[+-]\d\d:\d\d/.exec(format.format(moment))?.[0] ?? "+00:00";
    const shifted = new Date(moment.getTime() - Date.parse(`1970-01-01T00:00:00${offset}`));
    const local = shifted.toISOString().slice(0, 19);
    const [date, time] = local.split("T");
    return { date, time, weekday: WEEKDAYS[shifted.getUTCDay()], offset, iso: local + offset };
  };
}

function offsetFormat(timeZone: string) {
  // Intl also takes abbreviations, and guesses: to it, BST is Bangladesh and EST has no summer time.
  const abbreviated = /^(?!UTC|GMT)[A-Z]{3}$/i.test(timeZone);
  try {
    if (!abbreviated) return new Intl.DateTimeFormat("en-US", { timeZone, timeZoneName: "longOffset" });
  } catch {}
  throw new RangeError(`Unknown or ambiguous time zone "${timeZone}". Use an IANA name, such as Europe/Paris.`);
}
