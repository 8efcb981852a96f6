import { render } from "preact";
import { App } from "./App";
import { startTheme } from "./theme";
import "./page.css";
import "./drawings.css";

startTheme();
render(<App />, document.body.appendChild(document.createElement("div")));
