const KEY = "weir-theme";

/** ONOS's GUI says which it has. Otherwise it is the last choice, or the system's. */
export function startTheme(): void {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  document.documentElement.dataset.theme =
    new URLSearchParams(location.search).get("theme") ?? localStorage.getItem(KEY) ?? system;
}

export function toggleTheme(): void {
  const { dataset } = document.documentElement;
  dataset.theme = dataset.theme === "dark" ? "light" : "dark";
  localStorage.setItem(KEY, dataset.theme);
}
