import { expect, test } from "vitest";
import { reveal } from "./reveal";

test("characters that hide or reorder text are spelled out, and others are left", () => {
  expect(reveal("a\u202Eb\u200Bc\r\u{E0041}")).toBe("a<U+202E>b<U+200B>c<U+000D><U+E0041>");
  expect(reveal("\t日本語 שלום ❤️\n")).toBe("\t日本語 שלום ❤️\n");
});
