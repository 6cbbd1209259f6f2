import en from "../words/en.js";
import pl from "../words/pl.js";

const WORDS = { pl, en };

export let language = localStorage.getItem("language") ?? (navigator.language.startsWith("pl") ? "pl" : "en");
document.documentElement.lang = language;

export function switchLanguage() {
  language = document.documentElement.lang = language === "pl" ? "en" : "pl";
  localStorage.setItem("language", language);
}

export function t(key, values = {}) {
  return WORDS[language][key].replace(/\{(\w+)\}/g, (_, name) => values[name]);
}

export function explain({ code, message, detail }) {
  return `error.${code}` in WORDS[language] ? t(`error.${code}`) : t("error.other", { detail: detail ?? message });
}
