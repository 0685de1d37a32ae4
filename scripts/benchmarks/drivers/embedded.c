/* The library's side of the `embedding` benchmarks. Each mode prints JSON. */
#include <cbp/cbp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static void check(cbp_status status) {
    if (status == CBP_OK) return;
    fprintf(stderr, "%s\n", cbp_error());
    exit(2);
}

static double microseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

static void step_to_the_end(cbp_simulation* simulation) {
    for (cbp_stop stop = CBP_STOP_TICKS; stop != CBP_STOP_OVER;) check(cbp_step(simulation, 1, NULL, &stop));
    const cbp_named* metrics;
    size_t count;
    check(cbp_metrics(simulation, &metrics, &count));
    printf("{\"metrics\": {");
    for (size_t at = 0; at < count; ++at)
        printf("%s\"%s\": %.17g", at ? ", " : "", metrics[at].name, metrics[at].value.number);
    puts("}}");
}

/* From the middle of a run. Freeing each fork counts too. */
static void time_forks(cbp_simulation* simulation) {
    enum { forks = 20000 };
    check(cbp_step(simulation, 1000, NULL, NULL));
    const double start = microseconds();
    for (int made = 0; made < forks; ++made) {
        cbp_simulation* fork;
        check(cbp_fork(simulation, &fork));
        cbp_simulation_free(fork);
    }
    printf("{\"microseconds\": %g}\n", (microseconds() - start) / forks);
}

/* embedded step SCENARIO, or embedded fork SCENARIO TEST */
int main(int argc, char** argv) {
    if (argc < 3) return 2;
    const int steps = strcmp(argv[1], "step") == 0;
    cbp_options* options;
    cbp_scenario* scenario;
    cbp_simulation* simulation;
    check(cbp_options_new(&options));
    /* The peers make no trace. */
    check(cbp_options_events(options, !steps));
    if (argc > 3) check(cbp_options_test(options, argv[3]));
    check(cbp_scenario_load(argv[2], options, &scenario));
    check(cbp_simulation_new(scenario, NULL, &simulation));
    (steps ? step_to_the_end : time_forks)(simulation);
    return 0;
}
