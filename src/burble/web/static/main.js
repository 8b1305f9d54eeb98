// Start the page: its colours, its tabs and its source.

import { $, $$, itemAfterKey } from "./dom.js";
import { attempt } from "./problems.js";
import { startSource } from "./source.js";
import { useTunes } from "./tune.js";
import "./sentences.js";
import "./write.js";
import "./chat.js";
import "./names.js";
import "./verse.js";

const tabs = $$("[role=tab]");
const panelOf = (tab) => $(`#${tab.getAttribute("aria-controls")}`);

function select(chosen) {
  for (const tab of tabs) {
    tab.ariaSelected = tab === chosen;
    tab.tabIndex = tab === chosen ? 0 : -1;
    panelOf(tab).hidden = tab !== chosen;
  }
  panelOf(chosen).dispatchEvent(new Event("shown"));
}

function startTabs() {
  for (const tab of tabs) {
    tab.onclick = tab.onfocus = () => select(tab);
    tab.onkeydown = (event) => void itemAfterKey(event, tabs)?.focus();
  }
  select(tabs[0]);
}

/** The system's choice holds until the visitor makes one. */
function startTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const apply = (theme = localStorage.theme ?? (system.matches ? "dark" : "light")) => {
    document.documentElement.dataset.theme = theme;
    $("#theme").ariaPressed = theme === "dark";
  };
  $("#theme").onclick = () => apply((localStorage.theme = $("#theme").ariaPressed === "true" ? "light" : "dark"));
  system.onchange = () => apply();
  apply();
}

attempt($("#source .current"), async () => {
  await startSource((files) => {
    useTunes(files);
    select($("#tab-tune"));
  });
  startTabs();
});
startTheme();
