// What a page declares of its forms, and of the values that their fields take. Runs after meaning.js.

const MAX_OPTIONS = 60;
const LIMITS = ["min", "max", "step", "minlength", "maxlength", "pattern", "autocomplete", "accept"];

// The attributes of a control that tie it to its form and, for a field, say what it takes.
function formFacts(element) {
  const form = element.form ?? element.closest("form");
  const facts = form ? declaredForm(form) : {};
  const isField = isEditable(element) || element.localName === "input" || roleOf(element) === "combobox";
  if (!isField) return facts;
  const says = (name) => attribute(element, `aria-${name}`) === "true";
  for (const name of LIMITS) facts[name] = attribute(element, name);
  return {
    ...facts,
    ...(element.localName === "select" && optionsOf(element)),
    required: element.required || says("required"),
    readonly: element.readOnly || says("readonly"),
    multiple: element.multiple,
    invalid: says("invalid") || wasRefused(element),
    error: errorOf(element, says("invalid")),
  };
}

function declaredForm(form) {
  const action = URL.parse?.(attribute(form, "action") ?? "", form.ownerDocument.baseURI);
  const method = attribute(form, "method")?.toLowerCase();
  return {
    form: String([...form.getRootNode().querySelectorAll("form")].indexOf(form) + 1),
    "form-action": attribute(form, "action") && action && action.pathname + action.search,
    "form-method": ["get", "post"].includes(method) ? method : attribute(form, "action") ? "get" : "script",
  };
}

// An option with no value, or with -1, only stands for "nothing chosen". New records come first or last in a long list.
function optionsOf(select) {
  const isReal = (option) => !option.disabled && !["", "-1"].includes(option.value);
  const all = [...select.options].filter(isReal).map((option) => squeeze(option.label));
  const kept = all.length > MAX_OPTIONS ? [...all.slice(0, MAX_OPTIONS / 2), ...all.slice(-MAX_OPTIONS / 2)] : all;
  return { "input-type": "select", options: kept.join("\n"), vacant: ![...select.selectedOptions].some(isReal) };
}

// The browser shows its own refusal in a bubble, which is no part of the page.
const wasRefused = (element) => CSS.supports("selector(:user-invalid)") && element.matches(":user-invalid");

function errorOf(element, isMarkedInvalid) {
  if (wasRefused(element)) return element.validationMessage;
  if (!isMarkedInvalid) return "";
  const ids = squeeze(attribute(element, "aria-errormessage") ?? attribute(element, "aria-describedby")).split(" ");
  const named = ids.filter((id) => /error|invalid/i.test(id));
  const notes = (named.length ? named : ids).map((id) => id && element.getRootNode().getElementById(id)).filter(Boolean);
  return squeeze(notes.map((note) => spoken(note)).join(" ")).slice(0, 300);
}
