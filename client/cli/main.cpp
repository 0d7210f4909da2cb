#include "client/cli/program.hpp"

int main(int argc, char** argv) {
  return akin::cli::run_program({.name = "akin",
                                 .version = AKIN_VERSION,
                                 .purpose = "finds the pictures that look like a given one",
                                 .first_steps = "  akin watch ~/Pictures\n"
                                                "  akin find photo.jpg\n"},
                                argc, argv);
}
