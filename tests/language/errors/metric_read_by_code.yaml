# exit 2, line 3: that is a metric
metrics: {won: tick > 5}
expect: {finally: won}
