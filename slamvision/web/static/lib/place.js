// Where in the page one is. It is kept in the address, so that a reload and the back button work.

export const addressOf = (...parts) => `#/${parts.map(encodeURIComponent).join("/")}`;

export function go(...parts) {
  location.hash = addressOf(...parts);
}

/** The back button then skips the place that is left. */
export const moveOn = (...parts) => location.replace(addressOf(...parts));

/** The section, and what it is about. */
export function place() {
  try {
    const [section, ...about] = location.hash.slice(2).split("/").map(decodeURIComponent);
    return [section || "table", ...about];
  } catch {
    return ["table"];
  }
}

export const atTheTable = () => place()[0] === "table";

export const AT_THE_COMPUTER = location.protocol === "http:"; // phones come over HTTPS
