export const onWorkers = (): boolean => navigator.userAgent === "Cloudflare-Workers";
