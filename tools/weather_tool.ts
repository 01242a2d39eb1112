import { defineTool, parameter, type ToolContext, variable } from "toolround";
import { getJson } from "./lib/get-json.ts";
import { conditionOf } from "./lib/weather-codes.ts";

const CURRENT = ["temperature_2m", "apparent_temperature", "relative_humidity_2m", "precipitation", "wind_speed_10m"];
const DAILY = ["temperature_2m_min", "temperature_2m_max", "precipitation_sum", "precipitation_probability_max"];
const IMPERIAL = { temperature_unit: "fahrenheit", wind_speed_unit: "mph", precipitation_unit: "inch" };

interface Place {
  name: string;
  admin1?: string;
  country?: string;
  latitude: number;
  longitude: number;
}

interface Forecast {
  timezone: string;
  current: { time: string } & Record<string, number | null>;
  current_units: Record<string, string>;
  daily: { time: string[] } & Record<string, (number | null)[]>;
  daily_units: Record<string, string>;
}

export default defineTool({
  description: "Get the current weather and the daily forecast for a place: temperature, rain, snow and wind.",
  examples: ["What's the weather in Lisbon?", "Will it rain tomorrow?", "How cold is it outside this weekend?"],
  parameters: {
    place: parameter('A town or postal code, with its state or country after one comma: "Paris, Texas".'),
    days: parameter("Days of forecast, counting today.", { type: "integer", default: 3, minimum: 1, maximum: 16 }),
    units: parameter("Imperial has °F, mph and inches.", { enum: ["metric", "imperial"], default: "metric" }),
  },
  idempotent: true,
  async execute({ place, days, units }, context) {
    const { results = [] } = await ask<{ results?: Place[] }>(
      "geocoding-api",
      "search",
      { name: place, count: 4 },
      context,
    );
    const [found, ...others] = results;
    if (!found) throw new Error(`Open-Meteo knows no place called "${place}". Try the name of the town alone.`);

    const { latitude, longitude } = found;
    const wanted = {
      current: `weather_code,${CURRENT}`,
      daily: `weather_code,${DAILY}`,
      forecast_days: days,
      timezone: "auto",
    };
    const query = { latitude, longitude, ...wanted, ...(units === "imperial" && IMPERIAL) };
    const { timezone, current, current_units, daily, daily_units } = await ask<Forecast>(
      "api",
      "forecast",
      query,
      context,
    );
    return {
      place: nameOf(found),
      otherMatches: others.map(nameOf),
      timezone,
      current: {
        time: current.time,
        condition: conditionOf(current.weather_code),
        ...pick(CURRENT, (name) => current[name]),
      },
      forecast: daily.time.map((date, day) => ({
        date,
        condition: conditionOf(daily.weather_code?.[day]),
        ...pick(DAILY, (name) => daily[name]?.[day]),
      })),
      units: pick([...CURRENT, ...DAILY], (name) => current_units[name] ?? daily_units[name]),
      source: "Open-Meteo.com",
    };
  },
});

/** A paid key has hosts of its own. */
function ask<Body>(host: string, path: string, query: object, { env, signal }: ToolContext) {
  const apikey = variable(env, "OPEN_METEO_API_KEY");
  const origin = variable(env, "OPEN_METEO_URL") ?? `https://${apikey ? "customer-" : ""}${host}.open-meteo.com`;
  return getJson<Body>(new URL(`/v1/${path}`, origin).href, { ...query, apikey }, { signal });
}

const nameOf = ({ name, admin1, country }: Place) => [name, admin1, country].filter(Boolean).join(", ");

const pick = (names: string[], get: (name: string) => unknown) =>
  Object.fromEntries(names.map((name) => [name, get(name) ?? null]));
