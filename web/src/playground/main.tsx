import "../shell/theme.css";
import { createRoot } from "react-dom/client";
import { SignedIn } from "../access/SignedIn";
import { resumeSession } from "../access/session";
import { Playground } from "./Playground";

resumeSession();
createRoot(document.getElementById("root") as HTMLElement).render(
  <SignedIn>{(access) => <Playground access={access} />}</SignedIn>,
);
