import { connect } from "./state/sync";
import "./theme.css";

void connect();
