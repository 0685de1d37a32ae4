/* Plays a scenario through the C ABI, and prints its trace: print_trace monkey.yaml */
#include <cbp/cbp.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static void check(cbp_status status) {
    if (status == CBP_OK) return;
    fprintf(stderr, "%s\n", cbp_error());
    exit(2);
}

/* Gives the id of the last one printed. */
static uint64_t print_events(const cbp_simulation* simulation, uint64_t after) {
    const cbp_event* events;
    size_t count;
    check(cbp_events(simulation, after, &events, &count));
    for (const cbp_event* event = events; count-- > 0; ++event) {
        printf("%" PRIu64 " %s %s%s%s\n", event->tick, event->subject, event->kind, *event->detail ? " " : "",
               event->detail);
        after = event->id;
    }
    return after;
}

int main(int argc, char** argv) {
    cbp_scenario* scenario;
    cbp_simulation* simulation;
    check(cbp_scenario_load(argc > 1 ? argv[1] : "monkey.yaml", NULL, &scenario));
    check(cbp_simulation_new(scenario, NULL, &simulation));
    cbp_scenario_free(scenario);

    puts("# cbp-trace 1");
    uint64_t seen = 0;
    for (cbp_stop stop = CBP_STOP_TICKS; stop != CBP_STOP_OVER; seen = print_events(simulation, seen))
        check(cbp_step(simulation, 1, NULL, &stop));

    const char* const* problems;
    size_t count;
    check(cbp_problems(simulation, &problems, &count));
    for (size_t at = 0; at < count; ++at) fputs(problems[at], stderr);
    cbp_simulation_free(simulation);
    return count == 0 ? 0 : 1;
}
