// Stand-ins shaped by the documentation of Cloudflare's DNS over HTTPS in JSON, and of Open-Meteo.

const zone = {
  "www.shop.test A": [
    [5, "shop.test."],
    [1, "93.184.215.14"],
  ],
  "shop.test MX": [[15, "10 mail.shop.test."]],
  "shop.test TXT": [[16, '"v=spf1 " "-all \\"caf\\195\\169\\""']],
  "xn--bcher-kva.test AAAA": [[28, "2606:4700::1"]],
  "14.215.184.93.in-addr.arpa PTR": [[12, "shop.test."]],
  [`1.${"0.".repeat(23)}0.0.7.4.6.0.6.2.ip6.arpa PTR`]: [[12, "six.shop.test."]],
};

const places = [
  { name: "Paris", admin1: "Île-de-France", country: "France", latitude: 48.85, longitude: 2.35 },
  { name: "Paris", admin1: "Texas", country: "United States", latitude: 33.66, longitude: -95.56 },
];

const readings = { weather_code: 61, temperature_2m: 7.5, temperature_2m_max: 9 };

export const services = {
  "/dns-query"({ query: { name, type }, headers }) {
    if (headers.accept !== "application/dns-json") return new Response(null, { status: 400 });
    const Answer = zone[`${name} ${type}`]?.map(([type, data]) => ({ name, type, TTL: 300, data }));
    return { Status: Answer ? 0 : name === "broken.test" ? 2 : 3, Answer };
  },
  "/v1/search": ({ query }) => (query.name === "Paris" ? { results: places } : { generationtime_ms: 0.5 }),
  "/v1/forecast"({ query }) {
    const time = Array.from({ length: query.forecast_days }, (_, day) => `2027-01-0${day + 1}`);
    const each = (names, value) =>
      Object.fromEntries(names.split(",").map((name) => [name, value(readings[name] ?? null)]));
    const unit = () => (query.temperature_unit === "fahrenheit" ? "°F" : "°C");
    return {
      timezone: "Europe/Paris",
      current: { time: "2027-01-01T12:00", interval: 900, ...each(query.current, (value) => value) },
      current_units: each(query.current, unit),
      daily: { time, ...each(query.daily, (value) => time.map(() => value)) },
      daily_units: each(query.daily, unit),
    };
  },
};
