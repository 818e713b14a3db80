// The half of the git-guardrails plugin that runs in the page: two buttons at the right of the session's header.
// `git-guardrails install` rewrites this file.

/** @import { DshPage, Switches } from "../types.d.ts" */

window.__ModuleLoader__.load({
  id: "git-guardrails",
  factory(require) {
    const { createElement, useCallback, useEffect, useRef, useState } = require("react");
    const SLOT = "conversation.session.header.utilities";
    // The switches can be moved from a terminal too, which the page is not told of.
    const POLL_MS = 2000;
    /** @type {{name: keyof Switches, label: string, stops: string}[]} */
    const BUTTONS = [
      { name: "local", label: "Local", stops: "changing the repository" },
      { name: "remote", label: "Remote", stops: "reaching any remote" },
    ];

    /** @param {boolean | undefined} on */
    const styleOf = (on) => ({
      height: 28,
      padding: "0 10px",
      borderRadius: 14,
      border: `1px solid ${on ? "currentColor" : "transparent"}`,
      font: "inherit",
      fontSize: 13,
      fontWeight: on ? 600 : 400,
      whiteSpace: "nowrap",
      cursor: "pointer",
      color: `var(--dsw-alias-label-${on ? "primary" : "secondary"})`,
      background: on ? "var(--dsw-alias-interactive-bg-hover)" : "transparent",
    });

    /** @param {DshPage} context */
    function apply(context) {
      /** @param {{sessionId: string}} props */
      function Buttons({ sessionId }) {
        const [switches, setSwitches] = useState(/** @type {Switches | undefined} */ (undefined));
        const [readFault, setReadFault] = useState("");
        const [moveFault, setMoveFault] = useState("");
        const latest = useRef(0);

        const send = useCallback(
          /** @param {string[]} move */
          async (move) => {
            const request = ++latest.current;
            const setFault = move.length > 0 ? setMoveFault : setReadFault;
            try {
              const { value } = await context.connection.rpc.call("/git-guardrails-switches", "switch", { sessionId, move });
              // An older poll must not undo what a click has just shown.
              if (request === latest.current) setSwitches(value?.switches);
              setFault(value && !value.failed ? "" : (value?.reply ?? "dsh refused the request"));
            } catch (error) {
              setSwitches(undefined);
              setFault(String(error));
            }
          },
          [sessionId],
        );

        useEffect(() => {
          setSwitches(undefined);
          void send([]);
          const timer = setInterval(() => document.hidden || send([]), POLL_MS);
          return () => clearInterval(timer);
        }, [send]);

        const buttons = BUTTONS.map(({ name, label, stops }) => {
          const on = switches?.[name];
          const position = on === undefined ? "unknown" : on ? "on" : "off";
          const props = {
            key: name,
            type: "button",
            role: "switch",
            "aria-checked": on === true,
            "aria-label": `${label} switch`,
            title: `git-guardrails: the ${name} switch is ${position}. While it is on, it stops the agent from ${stops}.`,
            style: styleOf(on),
            onClick: () => send([name, on ? "off" : "on"]),
          };
          return createElement("button", props, `${label}: ${position}`);
        });
        const fault = moveFault || readFault;
        const alertProps = { role: "alert", title: fault, style: { color: "#d92d20", fontSize: 13 } };
        const alert = fault && createElement("span", alertProps, "git-guardrails failed");
        const style = { display: "flex", alignItems: "center", gap: 4 };
        return createElement("div", { role: "group", "aria-label": "git-guardrails", style }, alert, ...buttons);
      }

      context.slots.inject(SLOT, () => context.slots.register({ name: SLOT, id: "git-guardrails", order: 100 }, Buttons));
    }

    return { inject: ["slots", "connection"], apply };
  },
});
