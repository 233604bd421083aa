/** A table that reads well in a terminal and can be pasted into the docs. The first row is the heading. */
export function markdownTable([heading, ...rows]) {
  const widths = heading.map((_, column) =>
    Math.max(...[heading, ...rows].map((row) => String(row[column]).length)),
  );
  return [heading, widths.map((width) => '-'.repeat(width)), ...rows]
    .map((row) => `| ${row.map((cell, column) => String(cell).padEnd(widths[column])).join(' | ')} |`)
    .join('\n');
}
