// The page arrives written out. This shows one view at a time, and one market of it.
const pageTitle = document.title;
let current;
let left; // the list from which a film was opened, and the place in it

function viewFor(hash) {
  const found = all(".view").find((view) => `#${encodeURI(view.id)}` === hash);
  return found ?? byId(hash.startsWith("#film-") ? "gone" : "weekend");
}

function showView() {
  const [previous, view] = [current, viewFor(location.hash)];
  current = view;
  previous?.classList.remove("current");
  view.classList.add("current");
  document.title = `${view.dataset.title} · ${pageTitle}`;
  const section = view.dataset.under ? (left?.view.id ?? view.dataset.under) : view.id;
  view.querySelector(".back")?.setAttribute("href", `#${section}`);
  for (const link of all("nav a")) link.ariaCurrent = link.hash === `#${section}` ? "page" : null;
  drawCharts();
  const place = view === left?.view && previous?.dataset.under ? left : null;
  if (previous) (place?.link ?? view.querySelector("h2")).focus({ preventScroll: true });
  scrollTo(0, place?.top ?? 0);
}

function applyControls() {
  for (const choice of all(".choice input:checked")) {
    for (const part of all(`[data-of="${choice.name}"]`)) {
      part.hidden = choice.value !== "" && part.dataset.market !== choice.value;
    }
  }
  if (byId("search")) filterFilms();
  drawCharts();
}

addEventListener("input", applyControls);
addEventListener("hashchange", showView);
addEventListener("click", ({ target }) => {
  if (target.dataset.sort) sortFilms(target);
  if (target.id === "download") download(target);
  const link = target.closest("#weekend a, #calendar a");
  if (link) left = { view: current, link, top: scrollY };
});
addEventListener("pageshow", () => {
  applyControls(); // after the browser has restored them
  showView();
});
history.scrollRestoration = "manual";
