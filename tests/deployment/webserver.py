"""Doing over GraphQL what a person does in the Dagster UI."""

import requests

from tests.processes import wait_until

_LOCATIONS = """{ workspaceOrError { ... on Workspace { locationEntries { locationOrLoadError {
    __typename ... on PythonError { message } } } } } }"""
_LAUNCH = """mutation($parameters: LaunchBackfillParams!) {
    launchPartitionBackfill(backfillParams: $parameters) {
    __typename ... on LaunchBackfillSuccess { backfillId } ... on Error { message } } }"""
_BACKFILL = """query($id: String!) { partitionBackfillOrError(backfillId: $id) {
    ... on PartitionBackfill { error { message } runs { status } } } }"""


class Webserver:
    def __init__(self, port):
        self._address = f"http://127.0.0.1:{port}/graphql"
        [location] = wait_until(self._locations, "the webserver")
        assert location["__typename"] == "RepositoryLocation", location

    def ask(self, query, **variables):
        reply = requests.post(
            self._address, json={"query": query, "variables": variables}, timeout=120
        ).json()
        assert "errors" not in reply, reply
        [answer] = reply["data"].values()
        return answer

    def launch_backfill(self, tables, partitions):
        assets = [{"path": [table.name]} for table in tables]
        launched = self.ask(_LAUNCH, parameters={"assetSelection": assets, "partitionNames": partitions})
        assert launched["__typename"] == "LaunchBackfillSuccess", launched
        return launched["backfillId"]

    def runs_of(self, backfill_id):
        """The statuses of the backfill's runs, once they have ended."""

        def ended():
            backfill = self.ask(_BACKFILL, id=backfill_id)
            assert not backfill["error"], backfill
            statuses = [run["status"] for run in backfill["runs"]]
            # The backfill's own status follows only on the daemon's next round, 30 s later.
            return {*statuses} <= {"SUCCESS", "FAILURE", "CANCELED"} and statuses

        return wait_until(ended, "the backfill")

    def started_runs(self):
        return self.ask("{ runsOrError(filter: {statuses: [STARTED]}) { ... on Runs { count } } }")["count"]

    def is_up(self):
        return bool(self._locations())

    def _locations(self):
        try:
            entries = self.ask(_LOCATIONS)["locationEntries"]
        except requests.ConnectionError:
            return []
        return [entry["locationOrLoadError"] for entry in entries if entry["locationOrLoadError"]]
