
// The pages of upgrades.

/** @type {(releases: Releases) => void} */
function setUpPicker({ compared }) {
  const form = document.getElementById("picker");
  const to = form?.dataset.new ?? compared[0];
  if (!form || !compared.includes(to)) return;
  const from = form.dataset.old ?? compared[compared.indexOf(to) + 1] ?? compared.at(-2);
  const selects = [from, to].sort((a, b) => compared.indexOf(b) - compared.indexOf(a)).map((chosen) => {
    return element("select", "", ...compared.map((section) => new Option(section, section, false, section === chosen)));
  });
  const button = element("button", "", "Show the changes");
  form.append(element("label", "", "From ", selects[0]), element("label", "", "to ", selects[1]), button);
  form.addEventListener("change", () => (button.disabled = selects[0].value === selects[1].value));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const [older, newer] = ranked(selects, (select) => [-select.selectedIndex]);
    location.assign(address(`site/changes/${older.value}-${newer.value}.html`));
  });
  form.hidden = false;
}
