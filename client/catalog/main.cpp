#include "client/cli/program.hpp"

int main(int argc, char** argv) {
  return akin::cli::run_program(
      {.name = "akin-catalog",
       .version = AKIN_VERSION,
       .purpose = "searches the pictures of many machines, through PostgreSQL",
       .first_steps = "  export AKIN_DATABASE=postgresql://db/photos\n"
                      "  akin-catalog init\n"
                      "  akin-catalog sync --once\n"
                      "  akin-catalog find photo.jpg\n"},
      argc, argv);
}
