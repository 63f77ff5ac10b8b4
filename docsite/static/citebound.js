// A double click sends a form once. The server does not rely on this.
const PATIENCE = 5000; // After this long, a second press is meant.
const sentAt = new WeakMap();

addEventListener("submit", (event) => {
  const form = event.target;
  if (event.defaultPrevented || form.method !== "post") return;
  if (Date.now() - sentAt.get(form) < PATIENCE) event.preventDefault();
  else sentAt.set(form, Date.now());
});
