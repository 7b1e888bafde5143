import "graphiql/setup-workers/vite";
import { createTransport } from "@graphiql/toolkit";
import { GraphiQL } from "graphiql";
import { useMemo } from "react";
import type { Access } from "../access/SignedIn";
import { useConnection } from "../api/answers";
import { ENDPOINT } from "../api/connection";
import { Header } from "../shell/Header";
import { examples } from "./examples";
import "graphiql/style.css";
import "./playground.css";

export function Playground({ access }: { access: Access }) {
  const connection = useConnection();
  const transport = useMemo(
    () =>
      createTransport({
        url: ENDPOINT,
        headers: connection.headers,
        subscriptionClient: connection.socket,
        supportedMethods: ["POST"],
        enableIncrementalDelivery: false,
      }),
    [connection],
  );
  return (
    <div className="playground">
      <Header access={access} view="playground" />
      <main>
        <GraphiQL transport={transport} defaultTabs={examples} forcedTheme="dark" brand="Playground" />
      </main>
    </div>
  );
}
