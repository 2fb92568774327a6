# Where `cargo xtask config-types` reads each Go module: for each minor release, a commit. Those of Kubernetes' own
# repositories are their tags v0.N.0, and for 1.37 their main branch of July 2026, at about the code freeze.
# A package that is only imported is read at the release in question, or else at the next one that is listed.
- module: k8s.io/kubelet
  repository: kubernetes/kubelet
  commits:
    25: d37f045d808033445aaa284ad80454c948b37958
    26: 202e223fff3b2425eb941c13ff02e10b8e11a568
    27: bc4c2f36af4e19e04b0d09b6fe4d101916a504fb
    28: 64c8471fa33c114d66df8f2efc02789f07449c63
    29: 1bdaa0d2cbdbd217cd1486b9b9d20b526e31bf48
    30: 1a918424da87517baea1ed85fd240b03a2eabd51
    31: b173915aea98a7a8eac661c93a66526385f50d17
    32: ab6d6c06e4d3fdd09f16d1b32f9e66dabfe7e616
    33: 2087e55adc3935a0ac532c12f4092aeff0a95e0f
    34: 2108ddc49ed221edf9cd6e834662ca37c41a1154
    35: 07d8bcee9f6ae9c43ac0e7030e24b32f2434b88b
    36: eb8f71c979ae0c22dc2f15f76c6aae7dccd22a23
    37: 63b3249724f7d89a8aa48f9acb3811f193c9aa68
- module: k8s.io/kube-proxy
  repository: kubernetes/kube-proxy
  commits:
    25: c9b545d64583f63a0fe2fdbbe2a95ebef5db6bdc
    26: 912accad08a1522db42f3ab37b095cb3c5ef600e
    27: 3d5ffadb3fa71ede6b5875febffd6f31a9f4cb61
    28: f4c8d13fbe26a1abb3c5e510d55a78515dc4f698
    29: 266140cd0394fcddaabccfae3fe50612f75a144a
    30: 4d97d72f5a009c816f1662d7cd2bc42ae4604941
    31: ac38f07bde6e268751ef372124095e514461fceb
    32: cc9e8b98ed720bdc9f16dc4a10c997a47b922fcc
    33: 1dc68cc3fa75a46ee1243a3f8f0505b453883524
    34: a4f5b171261689330bf9ae97c78bbcc4028eb6eb
    35: 1f06271b043795505c2620ed11cc8f9452721058
    36: 70bd32d179f5d3d25afbe4f1297bafcf8b901876
    37: d37b2e75a8dce477550045acb61b3e1074813321
- module: k8s.io/kube-scheduler
  repository: kubernetes/kube-scheduler
  commits:
    25: febf66fc444176c81c89cfec4bd5e8c1edcc5464
    26: ebd9170248f0d4e50a8ec3946832c5b2adf8d118
    27: 729e9bae6e88a808f9f25feaede5f06aa5e5a5ff
    28: 8bd9cc80fbd0f2bb641d48de93c319f8920ae6d9
    29: 151c00d45227ca6c73fd3a4dce018ff5a7618992
    30: ba47722f8d5a13afb39582d1904c8bffce5a879f
    31: 3b0273c829538818932c2120a5922b5fc319f828
    32: 49e6e00db0d39f94d2e1648ac7b1c673e7366859
    33: 073d93555437a0ee3c0db28248e8739ef764313c
    34: ae0ae25389627ae10fc7c50296fa46bff99fff43
    35: e9382ecea213f24477b1ac1fe2c54c781449c810
    36: 26089c25765277f43915127da12b343101758a39
    37: e87dbddd27a5bd4c2028727c7ccc082cfb2cdc09
- module: k8s.io/apiserver
  repository: kubernetes/apiserver
  commits:
    25: 456c5a07f9118d0118129d0f80eb5b586b3d151f
    26: 7468250970ae34f6ccbeb195eeabbf2ee67b1b01
    27: 12b737b0496e5ebd7025d995a0ab1bb7e44c4d98
    28: 70129e13359c876140b81579d9843ff70304502a
    29: a94c793c90e5ef38a07901a33fab6027682e8271
    30: 9b2e61f60b8a7d50ccfb40adad37780cf4038cbf
    31: 525dec2235710395d5c37d58d1e077b628c030d2
    32: 9d863059eefcdf943210936d416f3c9af185f8dd
    33: 9529108a5dff5a998bca0afd61510c9c0e34b2e3
    34: 8335e368b67ae5489e4369fb2af0dcdd56b1573a
    35: 5c93bee068027068364c6b373496ac7d83508c7c
    36: 4275b1386716339093435e3a84f313d0f311d912
    37: 24a394e516bfda066d7e2221d7d92c052de27c54
- module: k8s.io/component-base
  repository: kubernetes/component-base
  commits:
    25: 8732ccf8e832cbacf868d1da81628092c6b69e03
    26: 81045940b8278d6af9607669bec8aa748f3965ab
    27: 9eeaae9a4953f0d5dd8c0f0c67e31b28d51355ef
    28: 44f31b29cc46816113a74802aade8f3256483bee
    29: 5ad21f8cfe4474c078f3115bf6d926c666ab4e79
    30: 98e79b8b7324e1e3a160bf5e0d20a622dba0f5d3
    31: 61237418708b48a2e4d5421bd548fc38355041bd
    32: 52977b0bb2179a6c7bb93fe4bf6996bc09a01a02
    33: 07e241d86c33abe730554350ae8c35bc2dbe9684
    34: e82e2acd1584235c13ab2702c4c5041316ba5234
    35: 4e6b4ebd59c9c1fa40170362fa277a769ef0c544
    36: 5234ccbbe884ef2814dd12090d1e5fb64220b8bd
    37: 349fbe06359c4b39ca17bb9cabdf4a13d70b4b82
- module: k8s.io/pod-security-admission
  repository: kubernetes/pod-security-admission
  commits:
    25: 50b54a79a40919457982b851760ef0290e991557
    26: b79fd7f99e80e7747fb1f2117ce563a76d8a0577
    27: 99c8bb9aac192988b144c090b490a23ed47e3e17
    28: 7420067b7ad13d232fb85010a4214c327f9173bb
    29: 8823a5c276052ee94e17fff563953634d341729e
    30: cb0e6e695e8dd7689f5e528640d252a327ec495f
    31: 55b07a33161ee074569902c43e124c46665c3f3d
    32: eb0316b840142c49bf19506061970f7cc5cd5700
    33: 9be23a3ccde607d78aa866cb584cf2b6a7eb6c67
    34: 19952357ab51452af2381095446cfe15ad47d742
    35: 10e6c1c6e18a2981bab6b401583650caf6b10164
    36: a51fa0ea7ef60cabe8c3625c1c4c4dfdc5330cba
    37: 8f84a87c7f617f64a4ddc1aea24aeeb7a2e07cb8
- module: k8s.io/api
  repository: kubernetes/api
  commits:
    37: 10b39a39bcee995dfe7cd5e8e7b922be5e46f1e2
- module: k8s.io/apimachinery
  repository: kubernetes/apimachinery
  commits:
    37: eed236ceee2c19c2753a3d93ac0631dc20750454
# kubeadm and two admission plugins have no repository of their own, and kubernetes/kubernetes takes 2 GB. These projects
# keep a copy of it: MicroShift one of OpenShift's fork, and sealer one of 1.21, after which kubeadm's v1beta2 did not change.
- module: k8s.io/kubernetes
  repository: openshift/microshift
  folder: deps/github.com/openshift/kubernetes
  commits:
    31: 8eb6c2962b3a2c6a8545e6726b3213a0dcff81a0
    32: d4b43f374a5bc0e0f44c07ff773061e27c7f2a08
    33: 78a395343031f8800b7139df070665e03b42f934
    34: 473c3de15d9aeeb399aa95250672c07655554015
    35: 5019821e0eb2f9a74e00e2aab215144336c4b981
    36: ab25d11482f8984db7b860ed44c6955f231cf18f
- module: k8s.io/kubernetes
  repository: sealerio/sealer
  folder: vendor/k8s.io/kubernetes
  commits:
    21: 7bab233ac5e582197180222504b76cc5951c9e4d
