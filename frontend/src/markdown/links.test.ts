import { expect, test } from "vitest";
import { safeLink } from "./links";

test.each(["https://example.com/a?b#c", "http://localhost:3000/", "mailto:a@example.com"])("%s opens", (href) => {
  expect(safeLink(href)).toBe(href);
});

test.each([
  "javascript:alert(1)",
  " JaVa\nScript:alert(1)",
  "data:text/html,x",
  "file:///etc/hosts",
  "//example.com",
  "/api/x",
  "#/settings",
  "wails://wails/",
  "",
  undefined,
])("%j does not", (href) => expect(safeLink(href)).toBeUndefined());
