import { expect, test } from "vitest";
import { nameProject, withinProject } from "./paths";

test("projects in folders of one name are told apart by the folders above", () => {
  const all = ["/work/shop", "/home/shop", "C:\\src\\blog", "/"];
  expect(all.map((path) => nameProject(path, all))).toEqual(["work/shop", "home/shop", "blog", "/"]);
});

test("only a file inside the project loses the project's path", () => {
  expect(withinProject("/src/shop/cart.py", "/src/shop")).toBe("cart.py");
  expect(withinProject("/src/shopping/cart.py", "/src/shop")).toBe("/src/shopping/cart.py");
});
