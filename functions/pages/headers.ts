/** A page may do only what `policy` allows, names itself to nobody, and is neither framed nor kept. */
export const pageHeaders = (policy: string): Record<string, string> => ({
  "Content-Security-Policy": `default-src 'none'; ${policy}; frame-ancestors 'none'; base-uri 'none'`,
  "Cache-Control": "no-store",
  "Referrer-Policy": "no-referrer",
  "X-Frame-Options": "DENY",
  "X-Content-Type-Options": "nosniff",
  "X-Robots-Tag": "noindex, nofollow",
  "Cross-Origin-Opener-Policy": "same-origin",
});
