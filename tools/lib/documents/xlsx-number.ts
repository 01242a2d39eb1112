const DAY = 86_400_000;

/** The formats that Excel knows by number, reduced to what matters here. From 27 to 58, dates are East Asian. */
export function builtInFormat(id: number): string {
  if (id === 46) return "[h]";
  if ([18, 19, 20, 21, 32, 33, 45, 47].includes(id)) return "h";
  return (id >= 14 && id <= 22) || (id >= 27 && id <= 36) || (id >= 50 && id <= 58) ? "d" : "";
}

/** A sheet stores dates, times and codes such as 00501 as numbers, and only the format tells them apart. */
export function numberReader(format: string, from1904: boolean): (number: number) => number | string {
  const codes = format.replace(/"[^"]*"|[\\_*].|\[(?![hms]+\])[^\]]*\]|general/gi, "");
  if (/^00+$/.test(format)) return (n) => (Number.isInteger(n) && n >= 0 ? String(n).padStart(format.length, "0") : n);
  if (/\[[hms]+\]/i.test(codes)) return clock;
  if (/[dy]/i.test(codes) || (/m/i.test(codes) && !/[hs]/i.test(codes))) return (n) => date(n, from1904);
  if (/[hs]/i.test(codes)) return (n) => (n < 1 ? clock(n) : date(n, from1904));
  // Excel keeps 15 digits; the rest is noise, as in 0.30000000000000004.
  return (n) => (Number.isSafeInteger(n) ? n : Number(n.toPrecision(15)));
}

function clock(days: number): string {
  const seconds = Math.round(Math.abs(days) * 86_400);
  const parts = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60, seconds % 60];
  return (days < 0 ? "-" : "") + parts.map((part) => String(part).padStart(2, "0")).join(":");
}

function date(days: number, from1904: boolean): string | number {
  // Excel counts a 29 February 1900, which never was.
  const epoch = from1904 ? Date.UTC(1904, 0, 1) : Date.UTC(1899, 11, days > 0 && days < 60 ? 31 : 30);
  const moment = new Date(epoch + Math.round((days * DAY) / 1000) * 1000);
  if (!(moment.getUTCFullYear() >= 1 && moment.getUTCFullYear() <= 9999)) return days;
  return moment.toISOString().slice(0, 19).replace("T00:00:00", "");
}
