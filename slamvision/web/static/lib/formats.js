import { language } from "./language.js";

const locale = () => (language === "pl" ? "pl-PL" : "en-GB");

export const dateAndTime = (at) => new Date(at).toLocaleString(locale(), { dateStyle: "medium", timeStyle: "short" });
export const timeOfDay = (at) => new Date(at).toLocaleTimeString(locale(), { timeStyle: "short" });
export const number = (value) => value.toLocaleString(locale(), { maximumFractionDigits: 1 });
export const percent = (share) => (share === null ? "–" : `${Math.round(100 * share)}%`);
export const megabytes = (bytes) => `${number(Math.max(0.1, bytes / 2 ** 20))} MB`;
