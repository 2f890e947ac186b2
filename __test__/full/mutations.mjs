// Small changes to documents, steered by the official schema so that they land on its edges.

export const INSTANTS = [
  ...["2028-02-29", "2027-02-29", "2100-02-29", "2000-02-29", "2027-04-31", "2027-13-01"]
    .concat("2027-00-10", "2027-01-00", "0000-01-01", "9999-12-31", "2027-3-1", "20270301")
    .map((date) => `${date}T12:00:00Z`),
  ...["T23:59:60Z", "T12:00:60Z", "T24:00:00Z", "T23:60:00Z", "T12:00Z", "T12:00:00", ""]
    .concat("T12:00:00.5Z", "T12:00:00.Z", "T12:00:00,5Z", "T12:00:00.123456789012Z")
    .concat("T12:00:00z", "t12:00:00Z", " 12:00:00Z", "\u00a012:00:00Z", "TT12:00:00Z")
    .concat("T12:00:00+00:00", "T12:00:00+01:00Z", "T12:00:00Z\n", "T１２:00:00Z")
    .map((time) => `2027-03-01${time}`),
];

export const URIS = [
  ...["", "a.example", "a.example:8443/a?b=c#d", "a.example:port", "u:p@a.example", "[::1]:80/"]
    .concat("[::1", "[1::2::3]", "[::ffff:192.0.2.1]", "u@[::1]", "[::1]x", "é.example")
    .concat("a.example/%C3%A9", "a.example/%C", "a.example/%zz", "a.example/a b", "a.example\n")
    .concat("a.example/?a[]=1", "a.example/#a#b", "a.example/{id}", "a.example/a|b", "a\\b")
    .map((rest) => `https://${rest}`),
  ...["HTTP://A.EXAMPLE", "mailto:a@b.example", "urn:a:b", "a+b.c-d:/", "1a://b", "a:", "a:?b"],
  ...["//a.example", "/apply", "a.example", " https://a.example"],
];

export const EMAILS = [
  ...["a@b.example", "A.b+c@d-e.example", "a'{}@b.c", "a@1.2", "a@localhost", "a@@b.example"],
  ...[".a@b.example", "a..b@c.example", "a@-b.example", "a@b-.example", "a@b.example.", "@b.c"],
  ...['"a b"@c.example', "é@b.example", "a@b_c.example", "a@[192.0.2.1]", "a@b.example\n"],
];

const BY_FORMAT = { "date-time": INSTANTS, uri: URIS, email: EMAILS };
const NUMBERS = [-1, -1e-9, 0, 0.5, 1, 1.5, 100, 100.01, 2 ** 53, 1e21];
const WORDS = ["", " ", "a", "A", "a-1", "a_b.c:d", "a b", "é", "a\n"];
const OF_EACH_TYPE = [null, true, 0, 2.5, "", "7", [], ["a"], [""], [null], [{}], {}, { a: 1 }];

const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

export class Mutator {
  #schema;

  constructor(schema) {
    this.#schema = schema;
  }

  /** Where a value is or could be in `document`, each as `{holder, key, rule, path}`. */
  places(document) {
    return [...this.#below(document, this.#schema, "")];
  }

  *#below(holder, { properties, items }, parent) {
    let rules = [];
    if (isObject(holder) && properties) rules = Object.entries(properties);
    if (Array.isArray(holder) && items) rules = holder.map((_, index) => [index, items]);
    for (const [key, reference] of rules) {
      const rule = this.#resolve(reference, holder[key]);
      const path = `${parent}/${key}`;
      // The one member on which we differ from the schema by design.
      if (path !== "/specVersion") yield { holder, key, rule, path };
      yield* this.#below(holder[key], rule, path);
    }
  }

  #resolve(rule, value) {
    if (rule.$ref) return this.#schema.$defs[rule.$ref.split("/").at(-1)];
    const variants = rule.oneOf?.map((variant) => this.#resolve(variant)) ?? [];
    const isChosen = ({ properties }) => properties.fundingType.const === value?.fundingType;
    return variants.find(isChosen) ?? rule;
  }

  /** Values on both sides of what `rule` allows, all of a type that it takes. */
  edges(rule) {
    const { enum: allowed, format, maxLength, type = [] } = rule;
    if (allowed) return [...allowed, allowed[0].toUpperCase(), "unheard-of"];
    if (rule.const) return this.#schema.properties.fundingType.enum;
    if (format) return BY_FORMAT[format];
    if (type.includes("number") || type.includes("integer")) return NUMBERS;
    if (type.includes("boolean")) return [true, false];
    if (rule.items) {
      const entries = this.edges(this.#resolve(rule.items));
      return [[], [entries[0], entries[0]], ...entries.map((entry) => [entry])];
    }
    if (rule.properties) {
      return Object.entries(rule.properties).flatMap(([name, member]) =>
        this.edges(this.#resolve(member))
          .slice(0, 3)
          .map((value) => ({ [name]: value })),
      );
    }
    const lengths = maxLength ? [maxLength, maxLength + 1] : [1001];
    return [...WORDS, ...lengths.flatMap((length) => ["a".repeat(length), "🌱".repeat(length)])];
  }

  /** Every edge and every type, once at each kind of place that `documents` have. */
  *sweep(documents) {
    const seen = new Set();
    for (const document of documents) {
      for (const [index, { holder, rule, path }] of this.places(document).entries()) {
        // A payout's members, for one, mean something else under each model.
        const { fundingType, bountyKind, model, deadlineType } = path.split("/")[2] ? holder : {};
        const kind = [path.replace(/\d+/g, "*"), fundingType, bountyKind, model, deadlineType];
        if (seen.has(kind.join())) continue;
        seen.add(kind.join());
        for (const value of [undefined, ...OF_EACH_TYPE, ...this.edges(rule)]) {
          const changed = structuredClone(document);
          put(this.places(changed)[index], value);
          yield { document: changed, change: `${path} = ${JSON.stringify(value)?.slice(0, 80)}` };
        }
      }
    }
  }

  /** A copy of `original` with one to three changes. `donor` lends it parts. */
  mutate(original, donor, random) {
    const document = structuredClone(original);
    const changes = random.several(1, random.chance(0.7) ? 1 : 3, () => {
      const [name, change] = random.pick(Object.entries(this.#changes(document, donor, random)));
      return `${name} ${change() ?? "(nowhere)"}`;
    });
    const isSame = JSON.stringify(document) === JSON.stringify(original);
    return isSame ? this.mutate(original, donor, random) : { document, change: changes.join(", ") };
  }

  #changes(document, donor, random) {
    const places = this.places(document);
    const at = (suits, make) => () => {
      const place = random.pick(places.filter(suits));
      if (place) put(place, make(place));
      return place?.path;
    };
    const valueAt = ({ holder, key }) => holder[key];
    const isSet = (place) => valueAt(place) !== undefined;
    const anyEdge = ({ rule }) => random.pick(this.edges(rule));
    const anySet = () => random.pick(places.filter(isSet));
    const conditions = ["fundingType", "bountyKind", "model", "deadlineType"];
    return {
      delete: at(isSet, () => undefined),
      null: at(isSet, () => null),
      retype: at(isSet, () => random.pick(OF_EACH_TYPE)),
      add: at((place) => !isSet(place), anyEdge),
      enum: at(({ rule }) => rule.enum, anyEdge),
      number: at(({ rule }) => "minimum" in rule, anyEdge),
      length: at(({ rule }) => rule.maxLength || rule.minLength || rule.pattern, anyEdge),
      format: at(({ rule }) => rule.format, anyEdge),
      condition: at(({ key }) => conditions.includes(key), anyEdge),
      consequence: at(({ holder }) => holder.model || holder.bountyKind || holder.date, anyEdge),
      duplicate: at(
        (place) => Array.isArray(valueAt(place)) && valueAt(place).length > 0,
        (place) => [...valueAt(place), reordered(random.pick(valueAt(place)))],
      ),
      move: at(
        (place) => isObject(valueAt(place)),
        (place) => {
          const source = anySet();
          const value = structuredClone(valueAt(source));
          put(source, undefined);
          return { ...valueAt(place), [source.key]: value };
        },
      ),
      graft: at(
        ({ holder, key }) => holder === document && key in donor,
        ({ key }) => donor[key],
      ),
      variant: () => {
        document.fundingType = donor.fundingType;
        const tagged = { ...document.fundingDetails, fundingType: donor.fundingType };
        document.fundingDetails = structuredClone(random.pick([donor.fundingDetails, tagged]));
        return donor.fundingType;
      },
    };
  }
}

/** `undefined` removes what is there. */
function put({ holder, key }, value) {
  if (value !== undefined) holder[key] = structuredClone(value);
  else if (Array.isArray(holder)) holder.splice(key, 1);
  else delete holder[key];
}

/** An equal value that is written differently. */
const reordered = (value) =>
  isObject(value) ? Object.fromEntries(Object.entries(value).reverse()) : value;
