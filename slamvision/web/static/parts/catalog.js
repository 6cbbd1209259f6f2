// The catalog, as the page searches and corrects it.

import { call } from "../lib/api.js";
import { fetched, state } from "../lib/store.js";

/** Undefined until it has come. */
export const catalog = () => fetched("catalog", () => call("GET", "/catalog"));

export async function reloadCatalog() {
  return (state.ui.catalog = await call("GET", "/catalog"));
}

export const nameKey = (name) => (name ?? "").normalize("NFKC").trim().replace(/\s+/g, " ").toLowerCase();
export const bareLetters = (text) => nameKey(text).replaceAll("ł", "l").normalize("NFD").replace(/\p{M}/gu, "");

/** "zubr 200" finds Żubr 200. A number must be the whole POWER, unless it is in the name. */
export function isFound({ name, power }, search) {
  const words = bareLetters(search).split(" ");
  return words.every((word) => bareLetters(name).includes(word) || word === `${power}`);
}

export const rowOf = (disc, rows) =>
  rows?.find((row) => nameKey(row.name) === nameKey(disc.name) && row.power === disc.power);

/** A staked disc was edited. Its row is corrected too, unless it turns out to be another disc than that row's. */
export async function correctRow(before, edited, isOther) {
  const rows = await reloadCatalog().catch(() => []); // a damaged catalog must not stop the stakes
  const [row, other] = [rowOf(before, rows), rowOf(edited, rows)];
  if (!row || row === other) return edited;
  if (isOther || other || !edited.name) {
    const faceOf = (side) => (edited[side] === row[side] ? (other?.[side] ?? null) : edited[side]);
    return { ...edited, front: faceOf("front"), reverse: faceOf("reverse") };
  }
  await call("PATCH", `/catalog/${row.id}`, { name: edited.name, power: edited.power });
  await reloadCatalog();
  return edited;
}
