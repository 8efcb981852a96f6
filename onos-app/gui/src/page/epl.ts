import { SQLDialect } from "@codemirror/lang-sql";
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import type { Diagnostic } from "@codemirror/lint";
import type { Extension, Text } from "@codemirror/state";
import { tags } from "@lezer/highlight";
import type { Refusal } from "./api";

const DIALECT = SQLDialect.define({
  keywords:
    "and as between by case create else end escape every false first from group having in inner " +
    "insert into is join last like not null on or output pattern schema select then true " +
    "unidirectional when where msec sec seconds minutes hours days",
  types: "boolean int integer long float double string",
  builtin:
    "avg count max min sum stddev prev prior cast coalesce groupwin length length_batch time " +
    "time_batch ext_timed ext_timed_batch unique firstunique lastevent timer interval within",
  slashComments: true,
  backslashEscapes: true,
  doubleQuotedStrings: true,
  identifierQuotes: "`",
  specialVar: "@",
});

const STYLE = HighlightStyle.define([
  { tag: [tags.keyword, tags.bool, tags.null], color: "var(--accent)", fontWeight: "600" },
  {
    tag: [tags.typeName, tags.standard(tags.name), tags.special(tags.name)],
    color: "var(--violet)",
  },
  { tag: tags.string, color: "var(--good)" },
  { tag: tags.number, color: "var(--warn)" },
  { tag: tags.comment, color: "var(--muted)", fontStyle: "italic" },
]);

export const epl: Extension = [DIALECT.extension, syntaxHighlighting(STYLE)];

export const EXAMPLE = `@Source(address = '10.0.0.100:9877', virtual = true, format = 'csv')
create schema Reading(sensor string, timestamp long, value double);

@Sink(address = '10.0.0.3:9000', format = 'json')
select sensor, avg(value) as mean
from Reading#groupwin(sensor)#length_batch(60)
group by sensor having avg(value) > 90;
`;

/** Marks the word at a refusal's place. Its column counts characters, not UTF-16 units. */
export function mark(text: Text, refusal: Refusal): Diagnostic {
  const line = text.line(Math.min(refusal.line, text.lines));
  const before = Array.from(line.text)
    .slice(0, refusal.column - 1)
    .join("");
  const from = line.from + before.length;
  const word = /^(@?[\p{L}\p{N}_]+|'[^']*'|.)/u.exec(line.text.slice(before.length))?.[0] ?? "";
  return { from, to: from + word.length, severity: "error", message: refusal.reason };
}
