// Typed words on their way to the server. The tab holds them until they arrive, so they outlive a session.
export const SIGNED_OUT = "You have been signed out. Your words are kept in this tab: reload it and sign in.";
export const UNREACHED = "Your words have not reached the server yet. They are kept in this tab.";
const NOT_KEPT = "These words could not be kept. Copy them before you leave this page.";
const SMALL_ENOUGH = 6000; // For a request that outlives its tab, once it is encoded.

const headers = JSON.parse(document.body.getAttribute("hx-headers"));

export const waiting = (prefix) => Object.keys(sessionStorage).filter((key) => key.startsWith(prefix));

// Resolves to what went wrong, if anything did. `answered` is given each answer that is a success.
export async function sendWaiting(prefix, answered = () => {}) {
  for (const key of waiting(prefix)) {
    const kept = sessionStorage.getItem(key);
    const { url, body } = JSON.parse(kept);
    const request = { method: "POST", headers, body: new URLSearchParams(body), redirect: "manual" };
    const response = await fetch(url, { ...request, keepalive: kept.length < SMALL_ENOUGH }).catch(() => null);
    if (response?.type === "opaqueredirect" || response?.status === 403) return SIGNED_OUT;
    if (!response || response.status >= 500) return UNREACHED;
    if (sessionStorage.getItem(key) === kept) sessionStorage.removeItem(key);
    if (!response.ok) return NOT_KEPT;
    await answered(response);
  }
  return "";
}
