const RECONNECT_MS = 1000;

export class Refusal extends Error {
  constructor({ code, detail }) {
    super(detail);
    this.code = code;
  }
}

export async function call(method, path, body) {
  const options = { method, headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(`/api${path}`, options).catch(() => {
    throw new Refusal({ code: "offline" });
  });
  const answer = await response.json().catch(() => ({ code: "failed", detail: response.statusText }));
  if (!response.ok) throw new Refusal(answer);
  return answer;
}

/** Opens the socket again whenever it closes, unless `onClose` returns false. */
export function keepConnected(path, { onOpen, onMessage, onClose }) {
  const socket = new WebSocket(`${location.origin.replace("http", "ws")}/api${path}`);
  socket.onopen = () => onOpen?.(socket);
  socket.onmessage = (message) => onMessage(message.data);
  socket.onclose = (event) => {
    if (onClose(event) !== false) setTimeout(keepConnected, RECONNECT_MS, path, { onOpen, onMessage, onClose });
  };
}

/** A refusal's code, as a browser does not say why a socket closed. Null if the server still answers. */
export function whyDisconnected() {
  return call("GET", "/table").then(
    () => null,
    (refusal) => refusal.code,
  );
}

/** By now it is a cookie, and must not stay in the address bar or the history. */
export function hideToken() {
  history.replaceState(null, "", location.pathname);
}
