// Search as you type. The index is loaded when the box is first used.
"use strict";

(() => {
  const SHOWN = 40;
  const MOST_WORDS = 30; // Each has a bit in a number.
  const KINDS = ["module", "message", "enum", "service", "builder", "interface", "class"];
  const FAMILY = ["message", "builder", "interface"];
  const { root, module: currentModule, name: currentName = "" } = document.body.dataset;
  const [input, popup, advice, list, note, status] = ["input", "popup", "advice", "results", "note", "status"].map(
    (name) => document.getElementById(`search-${name}`),
  );
  let index = null;
  let waiting = "";
  let active = 0;
  let opensOnLoad = false;

  // Case and underscores do not count, so that `op_type` finds `getOpType`.
  const fold = (text) => text.toLowerCase().replaceAll("_", "");
  const folderOf = (module) => module.split(".").slice(0, -1).join(".");
  const obtain = (map, key, make) => map.get(key) ?? map.set(key, make(key)).get(key);

  // The index

  // `distance` is from the module being read: itself, then its flavour, then its release.
  function describeModule(name, modules) {
    const reach = (module) => [module, ...(modules[module]?.[0] ?? [])];
    const near = reach(currentModule);
    const distance = [
      name === currentModule,
      reach(name).some((each) => near.includes(each)),
      folderOf(name) === folderOf(currentModule),
      true,
    ].indexOf(true);
    const title = { "": "runtime", "package-root": "package root" }[name] ?? name;
    const [, protoPackage = "", file = "", release = ""] = modules[name] ?? [];
    const path = `.${title}..${protoPackage}.`;
    return { title, distance, release, parts: path.split("."), place: fold(`${path}.${file.replaceAll("/", ".")}.`) };
  }

  // One owner for all the flavours and releases of a class, with their pages by members.
  // The three classes of a message are a family, and any other owner is its own.
  function familiesOf(data) {
    const [modules, owners, families] = [new Map(), new Map(), new Map()];
    let here = null;
    for (const [module, name, kind, fullName, path, own, inherited, deprecated] of data.pages) {
      const home = obtain(modules, module, () => describeModule(module, data.modules));
      const label = name || home.title;
      const owner = obtain(owners, `${label} ${fullName}`, (key) => {
        const family = obtain(families, FAMILY.includes(kind) ? fullName : key, () => []);
        const parts = fold(name || label.split(".").at(-1)).split(".");
        // An rpc is also a member of its service's stubs.
        const stubs = kind === "service" ? fold(data.members[own]).match(/(?<=\.)\w+(stub|base)\b/g) : [];
        family.push({ name, kind, family, parts: [...stubs, ...parts], pages: [], lists: new Map() });
        return family.at(-1);
      });
      const page = { label, path, deprecated, module: home, order: modules.size };
      owner.pages.push(page);
      for (const listed of [own, ~inherited]) obtain(owner.lists, listed, () => []).push(page);
      if (module === currentModule && name === currentName) here = owner;
    }
    return { families, here, moduleParts: new Set([...modules.values()].flatMap(({ parts }) => parts)) };
  }

  // A large schema repeats its names many times, and each is folded only once.
  function read(data) {
    const names = new Map();
    const describe = (name) => ({ name, whole: fold(name), own: fold(name.slice(name.indexOf(".") + 1)) });
    const lists = data.members.map((all) => (all ? all.split(" ").map((n) => obtain(names, n, describe)) : []));
    return { ...data, ...familiesOf(data), names, lists, synonyms: new Map(Object.entries(data.synonyms)) };
  }

  function load() {
    if (index || document.getElementById("search-index")) return;
    const script = Object.assign(document.createElement("script"), { id: "search-index" });
    waiting = "Loading the index…";
    script.src = `${root}assets/index.js`;
    script.onload = () => (index = read(window["orbuilder-index"]));
    script.onerror = () => {
      waiting = "The index did not load: assets/index.js";
      script.remove();
    };
    for (const type of ["load", "error"]) {
      script.addEventListener(type, () => {
        const opens = opensOnLoad;
        if (!popup.hidden) show();
        if (opens) open();
      });
    }
    document.head.append(script);
  }

  // The query

  // Of a pasted signature or call, the last name before a bracket is what is wanted.
  // The rest only breaks ties: the types that it takes, and a builder that it returns.
  function parse(text) {
    const call = [...text.matchAll(/([\w.#$]*\w) ?\(([^()]*)/g)].at(-1);
    // A release's number stays one word.
    const names = ((call?.[1] ?? text).match(/\bv?\d+(\.\d+)+|[^\s.#$/]+/g) ?? []).filter(fold).slice(-MOST_WORDS);
    const types = (call?.[2].match(/\w+/g) ?? []).map((n) => (n === "String" ? "str" : n));
    const builder = call && text.slice(0, call.index).match(/(\w+)\.Builder\s+$/);
    const isPath = Boolean(call) || /[a-z_]\w*[.#/]\w/i.test(text);
    return { names, types, isPath, builder: builder && `${fold(builder[1])}.builder` };
  }

  // The same query in our names, if it has any of another library's, such as `onnx.load`.
  function translate(query) {
    const { synonyms } = index;
    if (!query.names.some((name) => synonyms.has(name))) return null;
    // Before another name, that of a module only says which library is meant.
    const isLibrary = (name, at) => at < query.names.length - 1 && synonyms.get(name) in index.modules;
    const names = query.names.flatMap((name, at) =>
      isLibrary(name, at) ? [] : (synonyms.get(name) ?? name).split("."),
    );
    return { ...query, names, isTranslated: true };
  }

  // A module stands for a span of releases, as "1.16.0 to 1.17.0" does for 1.17 and v1_17.
  function isRelease({ release }, name) {
    const wanted = name.match(/^v?(\d+([._]\d+)+)$/)?.[1].split(/[._]/);
    const span = wanted && release.match(/\d[\d.]+/g);
    const gap = (end) => wanted.map((n, at) => n - end.split(".")[at]).find(Boolean) ?? 0;
    return span && gap(span[0]) >= 0 && gap(span.at(-1)) <= 0;
  }

  // The nearest of the pages whose module answers to each of those names.
  function choosePage(pages, names) {
    const answers = ({ module }, name) =>
      /^v?\d/.test(name) || index.moduleParts.has(name)
        ? module.parts.includes(name) || isRelease(module, name)
        : module.place.includes(fold(name));
    let nearest = null;
    for (const page of pages) {
      const isNearer = !nearest || page.module.distance < nearest.module.distance;
      if (isNearer && names.every((name) => answers(page, name))) nearest = page;
    }
    return nearest;
  }

  const fit = (own, word) => (own === word ? 0 : own.startsWith(word) ? 1 : own.includes(word) ? 2 : 3);
  const pathOf = ({ owner, member }) => `.${owner.parts.join(".")}${member ? `.${member.own}` : ""}`;
  const takes = ({ listed, at }) => index.takes[listed].split(" ")[at].split(",");
  const isDeprecated = ({ page, member, listed, at }) =>
    Boolean(page.deprecated || (member && index.deprecated[listed]?.includes(at)));
  // A type, an rpc or a function, and no field, accessor or `Builder`.
  const isMajor = ({ member, owner: { name, kind } }) =>
    member ? !name || kind === "service" : kind !== "builder" && kind !== "interface";

  // Of a habit from `google.protobuf`: our `hasField` does not do the job of `HasField`,
  // and `replace` does that of `ClearField`, but `replaceAll` would not.
  const misleads = (item, { habit, isTranslated, words }) =>
    habit &&
    (isTranslated && index.synonyms.has(habit)
      ? item.own !== words.at(-1)
      : /.[A-Z]/.test(habit) && !isMajor(item) && item.member?.name.includes(habit) === false);

  // 0 for what was named, 1 for a type or an rpc whose name holds every word, and else 2.
  function tierOf(item) {
    const { query, owner, member, own, spelt, page, holdsAll } = item;
    const isFolder = !owner.name && !member && query.words.length > 1;
    if (isFolder && page.module.place.includes(`.${query.words.join(".")}.`)) return 0;
    if (query.isPath || query.isTranslated) return own === spelt.at(-1) ? 0 : 2;
    const isNear = owner.family === index.here?.family && spelt.length === 1;
    if ((isMajor(item) || !member || isNear) && own === spelt.join("")) return 0;
    return holdsAll && isMajor(item) ? 1 : 2;
  }

  // Each gives a number, and the lower wins. Most comparisons need only the first few.
  const CRITERIA = [
    (item) => (item.tier ? item.tier + 3 * isDeprecated(item) : isDeprecated(item) / 2),
    ({ own, spelt, holdsAll }) => fit(own, holdsAll ? spelt.join("") : spelt.at(-1)),
    ({ query }) => !query.isTranslated,
    ({ own, spelt, owner }) => spelt.reduce((n, word) => n + (word !== own && !owner.parts.includes(word)), 0),
    (item) => Boolean(item.member) && !isMajor(item),
    (item) => item.spelt.length > 1 && !pathOf(item).endsWith(`.${item.spelt.join(".")}`),
    ({ owner, query: { builder } }) => Boolean(builder) && !owner.parts.join(".").endsWith(builder),
    (item) => (item.member ? -item.query.types.filter((t) => takes(item).includes(t)).length : 0),
    ({ owner }) => (owner === index.here ? 0 : owner.family === index.here?.family ? 1 : 2),
    ({ page }) => page.module.distance,
    ({ own }) => own.length,
    ({ owner }) => KINDS.indexOf(owner.kind),
    ({ page }) => page.order,
  ];

  function compare(a, b) {
    for (const criterion of CRITERIA) {
      const difference = criterion(a) - criterion(b);
      if (difference) return difference;
    }
    return 0;
  }

  // Each word must be in the item's class or module, or in its own name, and one in that.
  // The result offers the matches in one owner.
  function matcher({ names, ...rest }) {
    const words = names.map(fold);
    const query = { ...rest, words };
    const wordsIn = (own) => words.reduce((bits, word, at) => bits | (own.includes(word) << at), 0);
    const all = 2 ** words.length - 1;
    const side = query.isTranslated ? "translated" : "typed";
    for (const member of index.names.values()) member[side] = wordsIn(member.whole);
    return (owner, offer) => {
      const inOwner = owner.parts.reduce((bits, part) => bits | wordsIn(part), 0);
      // Members with the same words in their names share the page, so it is chosen once.
      const place = (bits, pages) => ({
        spelt: words.filter((_, at) => (inOwner | bits) & (1 << at)),
        page: choosePage(pages, names.filter((_, at) => !((inOwner | bits) & (1 << at)))),
      });
      const add = (member, own, bits, { spelt, page }, listed, at) =>
        page && offer({ query, owner, member, own, spelt, page, holdsAll: bits === all, listed, at, tier: 0 });
      const own = owner.parts.at(-1);
      if (wordsIn(own) || !owner.name) add(null, own, wordsIn(own), place(0, owner.pages), 0, 0);
      for (const [number, pages] of owner.lists) {
        // Every class has what it inherits, so that is listed only for one that is meant.
        const mustBeNamed = number < 0 && owner.family !== index.here?.family;
        if (mustBeNamed && !inOwner) continue;
        const listed = number < 0 ? ~number : number;
        const places = [];
        index.lists[listed].forEach((member, at) => {
          const bits = member[side];
          if (!bits || (mustBeNamed && !(inOwner & ~bits))) return;
          add(member, member.own, bits, (places[bits] ??= place(bits, pages)), listed, at);
        });
      }
    };
  }

  // The total, and the first few in order. A short word matches most of a large schema,
  // so nothing else is kept or sorted.
  function find(query) {
    // The schema may have the other library's name too, so both queries are answered.
    const matchers = [translate(query), query].filter(Boolean).map(matcher);
    const kept = [];
    let total = 0;
    for (const family of index.families.values()) {
      // A getter is on all three classes of a message, and is listed once.
      const found = new Map();
      const offer = (item) => {
        if (misleads(item, item.query)) return;
        item.tier = tierOf(item);
        const twin = found.get(item.member ?? item.owner);
        if (!twin || compare(item, twin) < 0) found.set(item.member ?? item.owner, item);
      };
      for (const match of matchers) for (const owner of family) match(owner, offer);
      total += found.size;
      for (const item of found.values()) {
        if (kept.length === SHOWN && compare(item, kept.at(-1)) >= 0) continue;
        kept.splice(kept.findLastIndex((other) => compare(other, item) <= 0) + 1, 0, item);
        kept.splice(SHOWN);
      }
    }
    // A name in lower case may be a variable, a Java package or a word such as `public`.
    const [first, ...names] = query.names;
    const isSpare = names.length && /^(?!v\d)[a-z]/.test(first) && !index.moduleParts.has(first);
    return !total && isSpare ? find({ ...query, names }) : { kept, total };
  }

  // The box

  const element = (tag, textContent) => Object.assign(document.createElement(tag), { textContent });

  function option(item, at) {
    const { page, owner } = item;
    const member = item.member?.name;
    const link = element("a", "");
    const isOwned = member && !member.includes(".") && !page.path.startsWith("package-root/");
    const name = element("code", isOwned ? `${page.label}.` : "");
    name.append(element("b", member ?? page.label));
    const kind = member ? owner.kind === "service" && isOwned && "rpc" : owner.kind;
    const release = item.query.words.some((word) => /^v?\d/.test(word)) && page.module.release;
    if (isDeprecated(item)) {
      name.append(" ", Object.assign(element("span", "deprecated"), { className: "deprecated tag" }));
    }
    link.append(name, " ", element("small", [kind, (owner.name || member) && page.module.title, release].filter(Boolean).join(", ")));
    link.href = root + page.path + (member ? `#${member}` : "");
    link.id = `search-result-${at}`;
    link.tabIndex = -1;
    link.setAttribute("role", "option");
    return link;
  }

  function activate(at) {
    const options = [...list.children];
    if (!options.length) return;
    active = (at + options.length) % options.length;
    options.forEach((each, n) => each.setAttribute("aria-selected", n === active));
    input.setAttribute("aria-activedescendant", options[active].id);
    // Not scrollIntoView, which may move the page too.
    const { offsetTop: top, offsetHeight: height } = options[active];
    list.scrollTop = Math.min(top, Math.max(list.scrollTop, top + height - list.clientHeight));
  }

  // Enter before the index has arrived is kept, until the reader types on or leaves.
  function open() {
    if (index) list.children[active]?.click();
    else opensOnLoad = true;
  }

  function setOpen(isOpen) {
    opensOnLoad = false;
    popup.hidden = !isOpen;
    input.setAttribute("aria-expanded", isOpen);
    input.removeAttribute("aria-activedescendant");
  }

  function show() {
    const query = parse(input.value);
    setOpen(!index || query.names.length > 0);
    if (popup.hidden) return list.replaceChildren();
    const last = query.names.at(-1);
    const isHabit = index?.advice.some(([name]) => name === last);
    const { kept, total } = index ? find({ ...query, habit: isHabit && last }) : { kept: [], total: 0 };
    const habits = index?.advice.filter(([name]) => name === last || (!total && fold(name) === fold(last))) ?? [];
    advice.replaceChildren(...habits.map(([, text]) => element("p", text)));
    list.replaceChildren(...kept.map(option));
    const count = total === 1 ? "1 result" : `${total ? total.toLocaleString("en") : "No"} results`;
    note.textContent = status.textContent = !index ? waiting : total > SHOWN ? `The first ${SHOWN} of ${count}` : count;
    activate(0);
  }

  // The box may have had the focus before this script ran.
  for (const type of ["focus", "input"]) {
    input.addEventListener(type, () => {
      load();
      show();
    });
  }
  input.addEventListener("blur", () => setOpen(false));
  input.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) {
      event.preventDefault();
      if (popup.hidden) show();
      else activate(active + step);
    } else if (event.key === "Enter" && !popup.hidden && !event.isComposing) {
      open();
    } else if (event.key === "Escape" && !popup.hidden) {
      event.preventDefault();
      setOpen(false);
    }
  });
  // The box keeps the focus, or the list would close before the click arrives.
  popup.addEventListener("mousedown", (event) => event.preventDefault());
  list.addEventListener("click", () => input.blur());
  document.addEventListener("keydown", (event) => {
    if (event.key === "/" && event.target !== input && !event.ctrlKey && !event.metaKey) {
      event.preventDefault();
      input.focus();
      input.select();
    }
  });
})();
