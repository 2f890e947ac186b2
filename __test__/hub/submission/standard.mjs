// The Standard's JSON Schema, and its violations in the Hub's words.

import Ajv from "ajv/dist/2020.js";
import addFormats from "ajv-formats";

/** Stands in when a test has no copy of the Standard: the members that every document has. */
const REQUIRED_MEMBERS = {
  specVersion: { type: "string" },
  id: { type: "string" },
  fundingType: { type: "string" },
  title: { type: "string" },
  description: { type: "string" },
  status: { type: "string" },
  operatingOrganizations: {
    type: "array",
    minItems: 1,
    items: { type: "object", required: ["name", "slug"] },
  },
  source: { type: "object" },
  fundingDetails: { type: "object" },
};

const OUTLINE = {
  $schema: "https://json-schema.org/draft/2020-12/schema",
  type: "object",
  required: Object.keys(REQUIRED_MEMBERS),
  properties: REQUIRED_MEMBERS,
};

export class Standard {
  #validate;

  constructor(schema = OUTLINE, { later }) {
    const versions = { specVersion: { enum: ["1.0.0", "1.0.1"] } };
    this.schema = later ? withProperties(schema, versions) : schema;
  }

  /** Every violation, as `{path, message, text}`. */
  violations(document) {
    // Compiled on first use, because most tests never submit.
    this.#validate ??= compile(this.schema);
    if (this.#validate(document)) return [];
    const found = this.#validate.errors.filter(({ keyword }) => keyword !== "if").map(describe);

    const { fundingType, fundingDetails } = document;
    const tag = fundingDetails?.fundingType;
    if (tag === undefined || tag === fundingType) return found;
    const message = `'${tag}' does not match the opportunity's fundingType '${fundingType}'`;
    return [
      {
        path: "/fundingDetails/fundingType",
        message,
        text: `fundingDetails.fundingType ${message}`,
      },
      ...found.filter(({ path }) => !path.startsWith("/fundingDetails")),
    ];
  }
}

function withProperties(schema, properties) {
  return { ...schema, properties: { ...schema.properties, ...properties } };
}

function compile(schema) {
  const ajv = addFormats(new Ajv({ allErrors: true, strict: false }));
  // The schema also picks the variant by `fundingType`, so its `oneOf` would only add the
  // complaints of the five others.
  return ajv.compile(withProperties(schema, { fundingDetails: { type: "object" } }));
}

function describe(error) {
  const path = error.instancePath;
  const message = wording(error);
  return { path, message, text: `${path || "(root)"} ${message}` };
}

function wording({ message, params }) {
  if (params.additionalProperty) return `${message}: '${params.additionalProperty}'`;
  if (params.allowedValues) return `${message}: ${params.allowedValues.join(", ")}`;
  if (params.pattern === "Z$") return "must be an RFC 3339 timestamp in UTC, ending in 'Z'";
  return message;
}
