import {
  amount,
  instant,
  listOf,
  oneOf,
  PAGING,
  paginate,
  readQuery,
  text,
  textList,
} from "../query.mjs";
import { internalError, json } from "../reply.mjs";

const PARAMETERS = {
  q: text,
  fundingType: listOf(["grant", "hackathon", "bounty", "accelerator", "vc_fund", "rfp"]),
  status: listOf(["upcoming", "open", "closed", "archived"]),
  ecosystem: textList,
  category: textList,
  organization: text,
  minAward: amount,
  maxAward: amount,
  deadlineAfter: instant,
  deadlineBefore: instant,
  sort: oneOf(["nextDeadlineAt", "opensAt", "postedAt", "updatedAt", "createdAt"]),
  order: oneOf(["asc", "desc"]),
  ...PAGING,
};

const lower = (value) => (typeof value === "string" ? value.toLowerCase() : "");
const exact = (value) => value;

function overlap(wanted, held, fold) {
  return Array.isArray(held) && held.some((value) => wanted.map(fold).includes(fold(value)));
}

// A comparison with a missing number is false, which is how such records get dropped. Currency
// plays no part, and a whole budget stands in for an award.
const FILTERS = {
  q: (q, { record }) =>
    [record?.title, record?.summary, record?.description].some((field) =>
      lower(field).includes(lower(q)),
    ),
  fundingType: (types, { record }) => types.includes(record?.fundingType),
  status: (statuses, { record }) => statuses.includes(record?.status),
  ecosystem: (names, { record }) => overlap(names, record?.ecosystems, lower),
  category: (names, { record }, later) => overlap(names, record?.categories, later ? lower : exact),
  organization: (slug, { record }) =>
    [record?.operatingOrganizations, record?.sponsoringOrganizations]
      .flat()
      .some((organization) => lower(organization?.slug) === lower(slug)),
  minAward: (least, { record }) => firstAmount(record, ["maxAward", "budget", "minAward"]) >= least,
  maxAward: (most, { record }) => firstAmount(record, ["minAward", "budget", "maxAward"]) <= most,
  deadlineAfter: (time, { nextDeadlineAt }) => nextDeadlineAt >= time,
  deadlineBefore: (time, { nextDeadlineAt }) => nextDeadlineAt <= time,
};

export function list(request, { catalog, later }) {
  const query = readQuery(request.query, PARAMETERS);
  // PostgreSQL cannot hold NUL in text.
  if ([...request.query.values()].some((value) => value.includes("\0"))) throw internalError();

  const filters = Object.entries(FILTERS).filter(([name]) => query[name] !== undefined);
  const rows = catalog.rows.filter((row) =>
    filters.every(([name, keeps]) => keeps(query[name], row, later)),
  );
  return json(200, paginate(sorted(rows, query), query, toItem));
}

function firstAmount(record, names) {
  return names.map((name) => record?.fundingInfo?.[name]).find(Number.isFinite);
}

/** In both orders, missing values come last and ties go to the row inserted last. */
function sorted(rows, { sort = "nextDeadlineAt", order = "asc" }) {
  const direction = order === "asc" ? 1 : -1;
  const rank = (row) => {
    const time = sort === "nextDeadlineAt" ? row.nextDeadlineAt : Date.parse(row.record?.[sort]);
    return Number.isFinite(time) ? direction * time : Number.MAX_SAFE_INTEGER;
  };
  return rows.toReversed().sort((a, b) => rank(a) - rank(b));
}

function toItem({ record }) {
  return record?.fundingDetails ? { ...record, fundingDetails: undefined } : record;
}
