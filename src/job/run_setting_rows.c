/* The settings of a run card that can change a result, with the defaults of MadGraph 3.5. */
#include "job/run_settings.h"

// clang-format off
#define NUMBER(name, preset) {name, VALUE_IS_NUMBER, preset, ""}
#define WHOLE(name, preset) {name, VALUE_IS_WHOLE, preset, ""}
#define TRUTH(name, preset) {name, VALUE_IS_TRUTH, preset, ""}
#define WORD(name, preset) {name, VALUE_IS_WORD, preset, ""}
#define CODES(name, preset) {name, VALUE_IS_CODES, preset, ""}
#define STRINGS(name, preset) {name, VALUE_IS_STRINGS, preset, ""}
#define BY_CODE(name, preset) {name, VALUE_IS_BY_CODE, preset, ""}
#define LEAST(name, preset, classes) {name, VALUE_IS_LEAST, preset, classes}
#define MOST(name, preset, classes) {name, VALUE_IS_MOST, preset, classes}

const SettingRow setting_rows[] = {
    /* The events. */
    WHOLE("nevents", "10000"), WHOLE("iseed", "0"),
    WORD("event_norm", "average"), NUMBER("time_of_flight", "-1"), WORD("boost_event", "False"),
    CODES("me_frame", "1,2"), WORD("bias_module", "None"), STRINGS("custom_fcts", ""),
    TRUTH("gridpack", "False"),
    /* The beams. */
    WHOLE("lpp1", "1"), WHOLE("lpp2", "1"), NUMBER("ebeam1", "6500"), NUMBER("ebeam2", "6500"),
    NUMBER("polbeam1", "0"), NUMBER("polbeam2", "0"), WHOLE("nb_proton1", "1"),
    WHOLE("nb_proton2", "1"), WHOLE("nb_neutron1", "0"), WHOLE("nb_neutron2", "0"),
    NUMBER("mass_ion1", "-1"), NUMBER("mass_ion2", "-1"), WORD("pdlabel1", "nn23lo1"),
    WORD("pdlabel2", "nn23lo1"), WORD("lhaid", "230000"),
    /* The scales. */
    TRUTH("fixed_ren_scale", "False"), TRUTH("fixed_fac_scale1", "False"),
    TRUTH("fixed_fac_scale2", "False"), NUMBER("scale", "91.188"),
    NUMBER("dsqrt_q2fact1", "91.188"), NUMBER("dsqrt_q2fact2", "91.188"),
    WHOLE("dynamical_scale_choice", "-1"), NUMBER("scalefact", "1"),
    /* Clustering and merging. */
    WHOLE("ickkw", "0"), NUMBER("xqcut", "0"), NUMBER("alpsfact", "1"), WHOLE("asrwgtflavor", "5"),
    TRUTH("pdfwgt", "True"), TRUTH("auto_ptj_mjj", "True"), WHOLE("ktscheme", "1"),
    TRUTH("chcluster", "False"), NUMBER("xmtcentral", "0"), NUMBER("d", "1"),
    WHOLE("sde_strategy", "0"), /* 0 leaves it to the collision, which follows the process */
    /* Scale and density weights. */
    TRUTH("use_syst", "True"), WORD("systematics_program", "systematics"),
    STRINGS("systematics_arguments", "--mur=0.5,1,2 --muf=0.5,1,2 --pdf=errorset"),
    /* Cuts on single particles. */
    LEAST("ptj", "20", "j"), LEAST("ptb", "0", "b"), LEAST("pta", "10", "a"),
    LEAST("ptl", "10", "l"), MOST("ptjmax", "-1", "j"), MOST("ptbmax", "-1", "b"),
    MOST("ptamax", "-1", "a"), MOST("ptlmax", "-1", "l"), LEAST("ej", "0", "j"),
    LEAST("eb", "0", "b"), LEAST("ea", "0", "a"), LEAST("el", "0", "l"), MOST("ejmax", "-1", "j"),
    MOST("ebmax", "-1", "b"), MOST("eamax", "-1", "a"), MOST("elmax", "-1", "l"),
    MOST("etaj", "5", "j"), MOST("etab", "-1", "b"), MOST("etaa", "2.5", "a"),
    MOST("etal", "2.5", "l"), LEAST("etajmin", "0", "j"), LEAST("etabmin", "0", "b"),
    LEAST("etaamin", "0", "a"), LEAST("etalmin", "0", "l"),
    /* Cuts on pairs. */
    LEAST("drjj", "0.4", "jj"), LEAST("drbb", "0", "bb"), LEAST("drll", "0.4", "ll"),
    LEAST("draa", "0.4", "aa"), LEAST("drbj", "0", "bj"), LEAST("draj", "0.4", "aj"),
    LEAST("drjl", "0.4", "jl"), LEAST("drab", "0", "ab"), LEAST("drbl", "0", "bl"),
    LEAST("dral", "0.4", "al"), MOST("drjjmax", "-1", "jj"), MOST("drbbmax", "-1", "bb"),
    MOST("drllmax", "-1", "ll"), MOST("draamax", "-1", "aa"), MOST("drbjmax", "-1", "bj"),
    MOST("drajmax", "-1", "aj"), MOST("drjlmax", "-1", "jl"), MOST("drabmax", "-1", "ab"),
    MOST("drblmax", "-1", "bl"), MOST("dralmax", "-1", "al"), LEAST("mmjj", "0", "jj"),
    LEAST("mmbb", "0", "bb"), LEAST("mmaa", "0", "aa"), LEAST("mmll", "0", "ll"),
    MOST("mmjjmax", "-1", "jj"), MOST("mmbbmax", "-1", "bb"), MOST("mmaamax", "-1", "aa"),
    MOST("mmllmax", "-1", "ll"),
    /* Cuts on the event. */
    LEAST("misset", "0", ""), MOST("missetmax", "-1", ""), LEAST("ptheavy", "0", ""),
    LEAST("mmnl", "0", ""), MOST("mmnlmax", "-1", ""), LEAST("ptllmin", "0", ""),
    MOST("ptllmax", "-1", ""), LEAST("xptj", "0", ""), LEAST("xptb", "0", ""),
    LEAST("xpta", "0", ""), LEAST("xptl", "0", ""), LEAST("ptj1min", "0", ""),
    MOST("ptj1max", "-1", ""), LEAST("ptj2min", "0", ""), MOST("ptj2max", "-1", ""),
    LEAST("ptj3min", "0", ""), MOST("ptj3max", "-1", ""), LEAST("ptj4min", "0", ""),
    MOST("ptj4max", "-1", ""), LEAST("ptl1min", "0", ""), MOST("ptl1max", "-1", ""),
    LEAST("ptl2min", "0", ""), MOST("ptl2max", "-1", ""), LEAST("ptl3min", "0", ""),
    MOST("ptl3max", "-1", ""), LEAST("ptl4min", "0", ""), MOST("ptl4max", "-1", ""),
    LEAST("htjmin", "0", ""), MOST("htjmax", "-1", ""), LEAST("ihtmin", "0", ""),
    MOST("ihtmax", "-1", ""), LEAST("ht2min", "0", ""), MOST("ht2max", "-1", ""),
    LEAST("ht3min", "0", ""), MOST("ht3max", "-1", ""), LEAST("ht4min", "0", ""),
    MOST("ht4max", "-1", ""), LEAST("xetamin", "0", ""), LEAST("deltaeta", "0", ""),
    LEAST("dsqrt_shat", "0", ""), MOST("dsqrt_shatmax", "-1", ""), LEAST("ptgmin", "0", ""),
    LEAST("ktdurham", "-1", ""), LEAST("ptlund", "-1", ""),
    /* Cuts by PDG code. */
    BY_CODE("pt_min_pdg", "{}"), BY_CODE("pt_max_pdg", "{}"), BY_CODE("e_min_pdg", "{}"),
    BY_CODE("e_max_pdg", "{}"), BY_CODE("eta_min_pdg", "{}"), BY_CODE("eta_max_pdg", "{}"),
    BY_CODE("mxx_min_pdg", "{}"),
    /* What modifies the cuts. */
    BY_CODE("mxx_only_part_antipart", "{'default':False}"), WHOLE("maxjetflavor", "4"),
    NUMBER("bwcutoff", "15"), TRUTH("cut_decays", "False"), WHOLE("cutuse", "0"),
    NUMBER("r0gamma", "0.4"), NUMBER("xn", "1"), NUMBER("epsgamma", "1"), TRUTH("isoem", "True"),
    NUMBER("dparameter", "0.4"), CODES("pdgs_for_merging_cut", "21,1,2,3,4,5,6"),
};
// clang-format on

const int setting_row_count = sizeof setting_rows / sizeof *setting_rows;
_Static_assert(sizeof setting_rows / sizeof *setting_rows <= MOST_RUN_SETTINGS, "they have room");
