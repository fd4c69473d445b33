"""The joins in a query, each as a query of its own that gives its rows as it finds them."""

from collections.abc import Iterator

import polars as pl
from sqlglot import exp, parse_one
from sqlglot.errors import SqlglotError
from sqlglot.optimizer.scope import traverse_scope

_DIALECT = "postgres"
_HOLD_ROWS = (exp.Distinct, exp.Order, exp.Group, exp.AggFunc, exp.Window)
_AFTER_JOINING = ("distinct", "group", "having", "qualify", "order", "limit", "offset")
_RANGES = (exp.LT, exp.LTE, exp.GT, exp.GTE, exp.Between)


def joins_in(
    sql: str, context: "pl.SQLContext[pl.LazyFrame]"
) -> Iterator[tuple[pl.LazyFrame, int]]:
    """The rows of each, inner ones first, and how many columns are made of them.

    One that cannot run by itself is left out. `context` gains the query's named subqueries.
    """
    try:
        scopes = traverse_scope(parse_one(sql.replace("`", '"'), dialect=_DIALECT))
    except SqlglotError:
        return
    for scope in scopes:
        select = scope.expression
        stops_early = select.args.get("limit") and not select.find(*_HOLD_ROWS)
        try:
            rows = context.execute(select.sql(_DIALECT))
            if scope.is_cte and select.parent:
                context.register(select.parent.alias, rows)
            if isinstance(select, exp.Select) and select.args.get("joins") and not stops_early:
                yield context.execute(_join_alone(select)), len(rows.collect_schema())
        except pl.exceptions.PolarsError:
            continue


def _join_alone(select: exp.Select) -> str:
    bare = select.select("*", append=False)
    for clause in _AFTER_JOINING:
        bare.set(clause, None)
    # Polars' join on a range does not stop once it has enough rows, but a filter does.
    for condition in list(bare.find_all(*_RANGES)):
        condition.replace(exp.paren(condition).is_(exp.true()))
    return bare.sql(_DIALECT)
