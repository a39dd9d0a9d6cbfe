import "./ui/base.css";
import { createRoot } from "react-dom/client";
import { Toasts } from "./ui/toast";

const root = document.getElementById("root");
if (root) createRoot(root).render(<Toasts />);
