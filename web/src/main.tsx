import "./ui/base.css";
import { createRoot } from "react-dom/client";
import { connect } from "./api/connection";
import { App } from "./app/app";
import { followAppearance } from "./ui/appearance";

followAppearance();
void connect();

// A file dropped beside its target would make the browser leave the page for it.
for (const type of ["dragover", "drop"] as const) {
  addEventListener(type, (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
}

createRoot(document.getElementById("root") as HTMLElement).render(<App />);
