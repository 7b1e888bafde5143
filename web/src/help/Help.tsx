import { lazy, Suspense, useState } from "react";
import { useKey } from "../shell/keys";

const Guide = lazy(() => import("./Guide"));

export function Help() {
  const [open, setOpen] = useState(false);
  useKey("?", () => setOpen(true));
  return (
    <>
      <button type="button" title="Keys, and what the creatures mean (?)" onClick={() => setOpen(true)}>
        Help
      </button>
      <Suspense>{open && <Guide onClose={() => setOpen(false)} />}</Suspense>
    </>
  );
}
