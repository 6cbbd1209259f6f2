/** Browsers drop the lock whenever the page is hidden. `onResult` hears whether it is held. */
export function keepAwake(onResult = () => {}) {
  const lock = async () => {
    if (document.hidden) return;
    onResult(Boolean(await navigator.wakeLock?.request("screen").catch(() => null)));
  };
  document.addEventListener("visibilitychange", lock);
  lock();
}
